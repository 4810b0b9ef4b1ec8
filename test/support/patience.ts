/** How long any one wait may last. It only ends a test that has failed, so it allows for a machine that is very busy. */
export const PATIENCE_MS = Number(process.env.PANELOG_TEST_PATIENCE_MS ?? 60_000);
