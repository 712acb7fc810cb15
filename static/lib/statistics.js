// Summaries of scores over cross-validation folds.

/**
 * The mean and the sample standard deviation. A null score, such as R² on a constant fold, is left out.
 * @param {(number | null)[]} scores
 */
export function summarizeScores(scores) {
  const values = scores.filter((score) => score !== null);
  if (values.length === 0) return { mean: null, deviation: null };
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const squareSum = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, deviation: values.length > 1 ? Math.sqrt(squareSum / (values.length - 1)) : null };
}
