// The findings, each a link to its evidence.

import { NONE } from "../model/data.js";
import { h, span } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { NO_FILTERS, VIEW_SETTINGS } from "../ui/state.js";
import { codeState, functionLink, link } from "../ui/widgets.js";

/** @import { Evidence, Finding } from "../model/data.js" */
/** @import { Run } from "../model/run.js" */

const QUOTED_LINES = 4;

/**
 * @param {Run} run
 * @param {Evidence} evidence
 */
function quotedSource(run, { file, first, last }) {
    const text = run.data.files[file]?.lines ?? {};
    const quoted = [];
    for (let line = first; line <= last && line in text && quoted.length < QUOTED_LINES; line++)
        quoted.push(h("div", {}, span("number", line), text[line]));
    return quoted.length > 0 && h("pre", {}, quoted);
}

/**
 * @param {Run} run
 * @param {Evidence} evidence
 */
function evidenceItem(run, evidence) {
    const { role, fn, file, first, last, note } = evidence;
    const target = { ...NO_FILTERS, ...codeState(fn, file, first) };
    const name = fn !== NONE && functionLink(run, fn, target);
    const place = span("hint", [run.place(file, first, last), note].filter(Boolean).join(" · "));
    return h("li", {}, `${capitalised(role)}: `, name, " ", place, quotedSource(run, evidence));
}

/**
 * The state that bears a finding out best.
 * @param {Run} run
 * @param {Finding} finding
 */
function targetOf(run, { kind, evidence: [first] }) {
    if (kind === `${run.members.noun}-imbalance`) return { view: "heat" };
    if (kind === "thread-imbalance" || kind === "shared-cores") return { view: "timeline" };
    if (first) return { view: "source", ...codeState(first.fn, first.file, first.first) };
    return { view: "functions" };
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function findingItem(run, finding) {
    const { headline, detail, advice } = finding;
    const target = { ...VIEW_SETTINGS, ...NO_FILTERS, ...targetOf(run, finding) };
    const evidence = finding.evidence.map((it) => evidenceItem(run, it));

    return h(
        "li",
        { class: "finding" },
        h("h3", {}, link(target, {}, headline)),
        detail && h("p", {}, detail),
        h("ul", {}, evidence),
        advice && h("p", {}, advice),
    );
}

/** @param {Run} run */
export function findingsList(run) {
    const items = run.data.summary.findings.map((finding) => findingItem(run, finding));
    return h("ol", {}, items);
}
