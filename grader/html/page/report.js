const badge = (verdict) => element(`span.badge.${verdict}`, verdict.replace("-", " "));

function summary({verdict, device, cases, speedup, seed}) {
  if (verdict === "not-started") return "The file is still the stub.";
  const count = (status) => cases.filter((each) => each.status === status).length;
  if (count("passed") + count("failed") === 0) return "";
  const judge = device === "simulator" ? "simulator" : speedup?.gpu ?? "GPU";
  const timing = speedup?.estimated ? `The GPU's times are estimates for an ${speedup.gpu}, with`
                                    : "Timed with";
  return `On the ${judge}, ${count("passed")} of ${cases.length} cases passed` +
         (count("failed") > 0 ? ` and ${count("failed")} failed` : "") +
         (count("not-run") > 0 ? `; ${count("not-run")} did not run` : "") + ". " +
         (speedup ? `${timing} ${speedup.case}.` : verdict === "fail" ? `The seed was ${seed}.` : "");
}

function notices({obstacle, not_examined: unexamined, not_timed: untimed, speedup}) {
  return [obstacle && `${obstacle.cause} ${obstacle.remedy}`,
          unexamined && `Not examined for races and stray reads. ${unexamined.cause}`,
          untimed && `Not timed. ${untimed}`, ...(speedup?.cautions ?? [])]
    .filter(Boolean).map((words) => element("div.finding", prose(words)));
}

function tiles({speedup, amdahl, lesson}) {
  const tile = (value, meaning) => element("div.tile", element("strong", value), element("span.soft", meaning));
  const timed = (value, meaning) => tile(value, speedup.estimated ? `${meaning}, estimated` : meaning);
  const rival = speedup?.peer ?? speedup?.reference;
  const bound = ({at_least: least, at_most: most}) =>
    [least !== null && `at least ${figure(least)}`, most !== null && `at most ${figure(most)}`].filter(Boolean).join(", ");
  const all = [
    speedup && [timed(duration(speedup.seconds.gpu), "your solve"),
                timed(times(speedup.kernel), "over one CPU core"),
                timed(times(amdahl.with_transfers), "for the application")],
    rival && timed(percent(1 / rival.ratio), `of the speed of ${rival.name}`),
    lesson.map((measure) => tile(figure(measure.value), `${measure.what} (${bound(measure)})`)),
  ].flat().filter(Boolean);
  return all.length > 0 && element("div.tiles", all);
}

function pictures(result) {
  return result.pictures.length > 0 && element("div.pictures", result.pictures.map(({name, png}) => element(
    "figure", element("img", {src: `data:image/png;base64,${png}`, alt: name}),
    element("figcaption.soft", name.endsWith("difference") ? `${name}: wrong pixels are red` : name))));
}

function resultCard(result) {
  const charts = [amdahlChart, breakdownChart, rooflineChart, sizeChart];
  return element(
    "section.card", {id: result.exercise},
    element("div", element("h3", badge(result.verdict), result.title, element("code.soft", result.exercise)),
            element("p.soft", summary(result))),
    notices(result), tiles(result),
    result.speedup && element("div.charts", charts.map((draw) => draw(result))),
    pictures(result), annotatedSource(result),
    result.output && element("details", element("summary", "Your output"), element("pre", result.output)));
}

function overview(results) {
  const row = ({exercise, title, verdict, speedup}) => element(
    "tr", element("td", badge(verdict)), element("td", element("a", {href: `#${exercise}`}, element("code", exercise))),
    element("td", title),
    element("td", speedup?.estimated && element("span.soft", "estimated "), speedup && times(speedup.kernel)));
  return results.length > 1 && element("section.card", element("table.overview", results.map(row)));
}

function chapterPart(chapter, results) {
  const ladder = ladderChart(chapter);
  const cards = results.filter((result) => result.chapter === chapter.number).map(resultCard);
  // It sums up several exercises, or shows where a single one leads.
  if (ladder) cards.splice(cards.length > 1 ? 0 : 1, 0, element("section.card", ladder));
  return [element("h2", `Chapter ${chapter.number}: ${chapter.title}`), cards];
}

{
  const data = JSON.parse(document.getElementById("data").textContent);
  const passed = data.results.filter((result) => result.verdict === "pass").length;
  fill(document.getElementById("report"), {}, [
    element("h1", data.of_solutions ? "pmpp report on the course's solutions" : "pmpp report"),
    element("p.soft", [data.course, `${passed} of ${data.results.length} passed`,
                       `${data.time.slice(0, 16).replace("T", " ")} UTC`].filter(Boolean).join(" · ")),
    overview(data.results), data.chapters.map((chapter) => chapterPart(chapter, data.results))]);
}
