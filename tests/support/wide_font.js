// Forces a font as wide as DejaVu Sans, the widest common system font. A narrower fallback gets letter spacing.
{
  const FAMILY = '"DejaVu Sans", Verdana, sans-serif';
  const SAMPLE_TEXT = "Training accuracy";
  const DEJAVU_WIDTH_EM = 8.77;
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.font = `100px ${FAMILY}`;
  const spacing = Math.max(0, DEJAVU_WIDTH_EM - context.measureText(SAMPLE_TEXT).width / 100) / SAMPLE_TEXT.length;
  // Unlike a style element, a constructed sheet is allowed by the content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`:root { font-family: ${FAMILY} !important } * { letter-spacing: ${spacing}em }`);
  document.adoptedStyleSheets.push(sheet);
}
