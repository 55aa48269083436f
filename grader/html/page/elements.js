// Strings become text nodes here, and the page is built in no other way, so text stays text.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child));
  return node;
}

/** `element("p.soft", ...)`: a tag with its classes, then perhaps attributes, then children. */
function element(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length > 0) attributes.class = classes.join(" ");
  return fill(document.createElement(tag), attributes, rest);
}

function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const figure = (value) =>
  value.toLocaleString("en-US", value >= 100 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 3});
const times = (factor) => `${figure(factor)}×`;
const percent = (share) => `${figure(100 * share)}%`;

function duration(seconds) {
  if (seconds >= 1) return `${figure(seconds)} s`;
  return seconds >= 1e-3 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

const arithmetic = (flops, digits = 3) =>
  `${flops.toLocaleString("en-US", {notation: "compact", maximumSignificantDigits: digits})} FLOP`;

function size(bytes, digits = 3) {
  const power = Math.min(Math.max(Math.floor(Math.log2(bytes) / 10), 0), 4);
  return `${figure(Number((bytes / 1024 ** power).toPrecision(digits)))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}
