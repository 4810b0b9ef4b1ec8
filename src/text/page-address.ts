/**
 * The page at an address as people write it, or null. A bare host name means https. Under a path prefix, the page's
 * relative links need the last slash.
 */
export function pageAddress(address: string): URL | null {
  const absolute = address.includes('://') ? address : `https://${address}`;
  if (!/^https?:\/\/\S+$/i.test(absolute) || !URL.canParse(absolute)) return null;
  const page = new URL(absolute);
  page.pathname = page.pathname.replace(/\/?$/, '/');
  return page;
}
