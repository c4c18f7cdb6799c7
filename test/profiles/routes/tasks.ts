export const task = (title, more = {}) => ({ title, body: "", tags: [], files: [], ...more });
