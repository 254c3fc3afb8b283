// Source beside assembly: a view of its own, and a dock below the flame graph and the timeline.

import { NONE } from "../model/data.js";
import { functionRows, hottest } from "../model/rows.js";
import { div, h } from "../ui/dom.js";
import { showPart } from "../ui/format.js";
import { VIEW_SETTINGS, go, lineKey, noteState } from "../ui/state.js";
import { callersLink, emptyNote, hint, link, notice, toolbar } from "../ui/widgets.js";
import { assemblyListing } from "./assembly_listing.js";
import { Pane, heaviestListed } from "./pane.js";
import { sourceListing } from "./source_listing.js";

/** @import { Selection } from "../model/selection.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Context } from "../ui/state.js" */
/** @import { Listed } from "./listing.js" */

/**
 * @param {Selection} selection
 * @param {number} fn
 * @param {string} at the place to show first; the costliest line, if it is empty
 */
function codePanes(selection, fn, at) {
    const { run } = selection;
    const source = sourceListing(selection, fn);
    const assembly = assemblyListing(selection, fn);
    /** @param {Listed} row */
    const choose = (row) => {
        noteState({ at: row.places[0] });
        for (const pane of panes) pane.show(row.places[0], row);
    };
    const panes = Object.entries({ source, assembly })
        .filter(([, rows]) => rows.length)
        .map(([name, rows]) => new Pane(name, rows, choose));
    const elements = panes.map((pane) => pane.element);

    const first = at || (heaviestListed(source)?.places[0] ?? "");
    requestAnimationFrame(() => panes.forEach((pane) => pane.show(first)));
    const advice = !source.length && run.data.modules[run.functions[fn].module]?.advice;
    const nothing = "The page has the code of hot functions only: try hotline annotate.";
    return [
        advice && notice(advice),
        panes.length ? div("panes grow", elements) : emptyNote(nothing),
    ];
}

/**
 * @param {Context} context
 * @param {number} fn
 * @param {Child} name
 */
export function functionHeading({ run, selection }, fn, name) {
    const { self = 0, total = 0 } = functionRows(selection).find((row) => row.id === fn) ?? {};
    const facts = [
        `self ${showPart(selection, self)}`,
        `total ${showPart(selection, total)}`,
        run.moduleName(fn),
    ];
    return [
        h("h2", { class: "function", title: run.functions[fn].name }, name),
        hint(facts.join(" · ")),
    ];
}

/**
 * Of the lines that stand for a call into MPI or the like, the one with the most time; or NONE.
 * @param {Selection} selection
 * @param {number} fn
 */
function costliestCall(selection, fn) {
    const { run } = selection;
    const { total } = selection.sums();
    const weights = new Float64Array(run.lines.fn.length);
    let costliest = NONE;

    run.frames.fn.forEach((it, frame) => {
        if (it !== fn) return;
        const line = run.lineToShow(frame);
        weights[line] += total[frame];
        if (costliest === NONE || weights[line] > weights[costliest]) costliest = line;
    });
    return costliest;
}

/**
 * @param {Context} context
 * @param {number} fn
 */
function shownCode({ state, run, selection }, fn) {
    if (fn === run.cutOffFunction)
        return [emptyNote("These stacks could not be followed to their start.")];
    if (!functionRows(selection).some((row) => row.id === fn))
        return [emptyNote("No samples in this function pass the filters.")];

    const line = run.functions[fn].folded ? costliestCall(selection, fn) : NONE;
    const caller = run.lines.fn[line] ?? fn;
    if (caller === fn) return codePanes(selection, fn, state.at);

    const at = state.at || lineKey(run.lines.file[line], run.lines.number[line]);
    const note = notice(`Its costliest call is in ${run.functions[caller].short}, shown here.`);
    return [note, ...codePanes(selection, caller, at)];
}

/** @param {Context} context */
export function sourceView(context) {
    const fn = context.chosenFunction ?? hottest(functionRows(context.selection), 1)[0].id;
    const heading = functionHeading(context, fn, context.run.functions[fn].name);
    return [toolbar(heading, callersLink(fn)), ...shownCode(context, fn)];
}

/** @param {Context} context */
export function codeDock(context) {
    const fn = context.chosenFunction;
    if (fn === undefined) return undefined;

    const heading = functionHeading(context, fn, context.run.functions[fn].name);
    const enlarge = link({ ...VIEW_SETTINGS, view: "source" }, { class: "aside" }, "enlarge");
    const close = h("button", { click: () => go({ fn: "", at: "" }) }, "Close");
    const tools = toolbar(heading, callersLink(fn), enlarge, close);
    return h("section", { class: "dock" }, tools, shownCode(context, fn));
}
