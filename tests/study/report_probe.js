// Run after the report's own script: uses the page, and replaces it with what it saw, in base64.
addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => all(selector).map((node) => node.textContent);
  const amdahl = () => text(".amdahl svg")[0];
  const measured = amdahl();
  const [slider] = all(".amdahl input");
  slider.value = -1;
  slider.dispatchEvent(new Event("input"));
  const moved = amdahl();
  all(".amdahl button")[0].click();

  const seen = {
    title: document.title,
    fetched: all("[src]:not([src^='data:']), [href]:not([href^='#'])").length,
    verdicts: text("h3 .badge"),
    charts: all("figure[class]").map((node) => node.className),
    estimated: text("h4").filter((title) => title.endsWith("estimated")).length,
    broken_numbers: /NaN|undefined|Infinity/.test(all("main")[0].innerHTML.replace(/base64,[^"]*/g, "")),
    size_points: all(".sizes circle.own").length,
    break_even: [Math.round(breakEven([[1, 2], [10, 0.1], [1000, 10]])),
                 breakEven([[1, 2], [10, 3]]), breakEven([[1, 2], [10, 0.5]])],
    amdahl_at_a_tenth: moved,
    amdahl_restored: amdahl() === measured,
    pictures: all("img").filter((image) => image.naturalWidth > 1).map((image) => image.alt),
    annotated: all(".listing .finding").map((box) => box.previousSibling.textContent).join(),
    findings: text(".finding").join(),
    first_lines: text(".line:first-child code"),
  };
  document.body.textContent = btoa(String.fromCharCode(...new TextEncoder().encode(JSON.stringify(seen))));
});
