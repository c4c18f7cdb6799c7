import { join } from "node:path";

export const distFile = (name) => join(process.env.PAWL_TEST_BUILD, name);
