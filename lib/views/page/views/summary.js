// The view that the page opens on.

import { div, h } from "../ui/dom.js";
import { notice } from "../ui/widgets.js";
import { findingsList } from "./findings.js";
import { hotspots } from "./hotspots.js";

/** @import { Selection } from "../model/selection.js" */
/** @import { Children } from "../ui/dom.js" */
/** @import { Context } from "../ui/state.js" */

const MOST_PROBLEMS = 8;

/** @type {(title: string, ...children: Children) => HTMLElement} */
const card = (title, ...children) =>
    h("section", { class: "card" }, h("h2", {}, title), ...children);

/** @param {Selection} selection */
function hotspotsCard(selection) {
    if (!selection.weight) return card("No samples", "Nothing was sampled here.");
    const { event } = selection.run.data;
    const title = selection.inEvents ? `Where the ${event} are` : "Where the time goes";
    return card(title, hotspots(selection));
}

/** @param {Context} context */
export function summaryView({ run, selection }) {
    const { verdict, figures, facts, problems, findings } = run.data.summary;
    const tiles = figures.map(([label, value]) => h("div", {}, h("strong", {}, value), label));
    const terms = facts.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);

    const left = h("div", {}, hotspotsCard(selection));
    const right = h(
        "div",
        {},
        findings.length > 0 && card("Findings in the whole run", findingsList(run)),
    );
    const shorter = findings.flatMap((finding) => finding.evidence).length > 1 ? left : right;
    shorter.append(card("The run", h("dl", {}, terms)));

    const headline = div("headline", h("p", {}, verdict), div("tiles", tiles));
    const notices = problems.slice(0, MOST_PROBLEMS).map(notice);
    return [div("scroll grow summary", headline, notices, div("cards", left, right))];
}
