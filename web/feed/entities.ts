const parser = new DOMParser();

/** The browser has the table of all entities, which would be a quarter of the page's size. Only entities reach it. */
export function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    const decoded = parser.parseFromString(`<p>${entity}`, 'text/html').body.textContent ?? entity;
    // HTML also reads the start of an unknown name, as in `&notion;`, which Markdown does not.
    return decoded.length > 1 && decoded.endsWith(';') ? entity : decoded;
  });
}
