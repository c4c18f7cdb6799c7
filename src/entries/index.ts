export { PawlError } from "../core/errors.ts";
