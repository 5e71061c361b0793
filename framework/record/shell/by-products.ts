// Files that only tools make, and that they make again when they are gone.
import { isOutside } from "../../base/files/paths.ts";

const anyOf = (names: string): RegExp => new RegExp(`(?:^|/)(?:${names.split(/\s+/).join("|")})(?:/|$)`);

const ANYWHERE = anyOf(String.raw`node_modules __pycache__ \.(?:pytest|mypy|ruff)_cache [^/]*\.py[co]`);
/** In a home folder, some of these hold settings. */
const IN_PROJECT = anyOf(String.raw`\.?venv \.[tn]ox \.hypothesis \.eggs [^/]*\.egg-info htmlcov \.coverage(?:\.[^/]+)?
  coverage\.(?:xml|out) \.gradle [^/]*\.class \.turbo \.next \.nuxt \.output \.svelte-kit \.astro \.vite \.parcel-cache \.cache
  \.nx/(?:cache|workspace-data) \.eslintcache [^/]*\.tsbuildinfo \.nyc_output test-results playwright-report
  log/(?:test|development)\.log tmp/(?:cache|pids) vendor/bundle \.DS_Store`);
/** A project's tests may keep such files as samples. */
const SAMPLES = /(?:^|\/)(?:_*fixtures_*|testdata)\//;

/** Whether a normalized path or glob is a cache, an installed dependency or a report, or lies in one. */
export function isByProduct(path: string): boolean {
  return (ANYWHERE.test(path) || (IN_PROJECT.test(path) && !isOutside(path))) && !SAMPLES.test(path);
}
