const tokenKinds = {
  comment: /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/,
  literal: /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\b\d[\w.']*/,
  cuda: /\b(?:__\w+|(?:thread|block)Idx|(?:block|grid)Dim|warpSize|dim3|cuda[A-Z]\w*|atomic[A-Z]\w*)\b|<<<|>>>/,
  keyword: /#\s*\w+|\b(?:auto|bool|break|case|char|const|constexpr|continue|do|double|else|extern|float|for|if|int|long|namespace|return|short|sizeof|static|struct|switch|template|typename|unsigned|using|void|volatile|while)\b/,
};
const tokenPattern = new RegExp(
  Object.entries(tokenKinds).map(([kind, pattern]) => `(?<${kind}>${pattern.source})`).join("|"), "g");

/** One coloured element for each line. */
function colouredLines(source) {
  const text = source.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replace(/\n$/, "");
  const lines = [element("code")];
  const add = (piece, kind) => piece.split("\n").forEach((part, i) => {
    if (i > 0) lines.push(element("code"));
    if (part) lines.at(-1).append(kind ? element(`span.${kind}`, part) : part);
  });
  let done = 0;
  for (const match of text.matchAll(tokenPattern)) {
    add(text.slice(done, match.index));
    add(match[0], Object.keys(tokenKinds).find((kind) => match.groups[kind]));
    done = match.index + match[0].length;
  }
  add(text.slice(done));
  return lines;
}

// Messages quote code in backticks.
const prose = (words) => words.split(/`([^`]*)`/).map((piece, i) => (i % 2 ? element("code", piece) : piece));

function findingBox(finding, withPlace) {
  const place = ({file, line}) => (line > 0 ? `${file}:${line}` : "");
  const advice = finding.advice && element("p", prose(finding.advice));
  const picture = finding.picture.length > 0 && element("pre", finding.picture.join("\n"));
  return element(
    `div.finding.${finding.severity}`,
    element("strong", `${finding.severity}: ${finding.kind}`),
    element("span.soft", finding.case && ` with ${finding.case}`, withPlace && ` ${place(finding)}`),
    withPlace && finding.text && element("pre", finding.text),
    element("p", prose(finding.message)),
    finding.related.map(({where, message}) => element(
      "p", where.line > 0 && element("span.soft", where.file === finding.file ? `Line ${where.line}: ` : `${place(where)}: `),
      prose(message))),
    // Advice that ends in a colon introduces the picture.
    finding.advice.endsWith(":") ? [advice, picture] : [picture, advice]);
}

/** The source with each finding under its line. Those with no line in it come first. */
function annotatedSource({source, file, findings, instructions, counted_case: counted}) {
  const mostLines = 3000;
  const all = colouredLines(source);
  const lines = all.slice(0, mostLines);
  const isHere = (where) => where.file === file && where.line > 0 && where.line <= lines.length;
  const busiest = Math.max(0, ...Object.values(instructions));
  const rows = lines.map((code, index) => {
    const isAt = (where) => isHere(where) && where.line === index + 1;
    const own = findings.filter(isAt);
    const marks = findings.find((finding) => isAt(finding) || finding.related.some(({where}) => isAt(where)));
    const count = instructions[index + 1];
    const heat = count && element("span", {style: `width: ${1 + (37 * count) / busiest}px`,
                                           title: `${figure(count)} warp instructions`});
    return [element(marks ? `div.line.${marks.severity}` : "div.line",
                    element("span.number", `${index + 1}`), element("span.heat", heat), code),
            own.map((finding) => findingBox(finding, false))];
  });
  return [
    findings.filter((finding) => !isHere(finding)).map((finding) => findingBox(finding, true)),
    element("div",
            element("p.soft", element("code", file),
                    busiest > 0 && ` The bars show each line's warp instructions with ${counted}.`,
                    all.length > mostLines && ` Only the first ${figure(mostLines)} lines are shown.`),
            element("div.listing", rows))];
}
