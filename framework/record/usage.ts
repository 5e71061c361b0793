export interface Usage {
  inputTokens: number;
  /** Those of the input tokens that the provider read from its cache. Absent when there were none. */
  cachedTokens?: number;
  outputTokens: number;
  /** In dollars, as reported. Many providers report zero. */
  cost: number;
}
