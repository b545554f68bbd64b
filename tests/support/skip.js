/**
 * Skips the running mocha test or suite for want of `what`, and says so. CI skips nothing, so
 * there it fails instead. Call it with mocha's `this`.
 */
export function skipWithout(context, what) {
  if (process.env.CI) throw new Error(`${what} is missing, and CI skips no test`);
  console.warn(`Skipped for want of ${what}: ${context.test.parent.fullTitle()}`);
  context.skip();
}
