// Source beside assembly: a view of its own, and a dock below the flame graph and the timeline.

import { functionRows, hottest } from "../model/rows.js";
import { h } from "../ui/dom.js";
import { showPart } from "../ui/format.js";
import { VIEW_SETTINGS, go, noteState } from "../ui/state.js";
import { callersLink, emptyNote, hint, link, toolbar } from "../ui/widgets.js";
import { assemblyListing, sourceListing } from "./listings.js";

/** @typedef {import("../ui/state.js").Context} Context */
/** @typedef {import("./listings.js").Listed} Listed */

/** @param {Listed[]} listing */
const heaviestListed = (listing) =>
    listing.reduce((best, row) => (row.weight > best.weight ? row : best), listing[0]);

/**
 * One side of the view. Its rows are chosen by a click or with the arrow keys.
 * @param {string} name
 * @param {Listed[]} listing
 * @param {(place: string, from: Listed) => void} choose
 */
function codePane(name, listing, choose) {
    const choices = listing.filter((row) => row.places.length);
    const table = h(
        "table",
        { class: "listing" },
        listing.map((row) => row.element),
    );
    /** @type {Listed | undefined} */
    let current;

    /** @param {KeyboardEvent} event */
    const keydown = (event) => {
        const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        const next = step && current && choices[choices.indexOf(current) + step];
        if (!next) return;
        event.preventDefault();
        choose(next.places[0], next);
        next.element.scrollIntoView({ block: "nearest" });
    };
    for (const row of choices)
        row.element.addEventListener("click", () => choose(row.places[0], row));
    const element = h(
        "div",
        { class: "scroll pane", tabindex: 0, "aria-label": name, keydown },
        table,
    );

    /** @type {(place: string, from?: Listed) => void} */
    const show = (place, from) => {
        const chosen = listing.filter((row) => row.places.includes(place));
        for (const row of listing)
            row.element.classList.toggle("chosen", row.places.includes(place));
        current =
            from && listing.includes(from)
                ? from
                : heaviestListed(chosen.length ? chosen : listing);
        if (current !== from)
            element.scrollTop = current.element.offsetTop - element.clientHeight / 2.5;
    };
    return { element, show };
}

/**
 * @param {Context} context
 * @param {number} fn
 */
function codePanes({ state, run, selection }, fn) {
    const source = sourceListing(selection, fn);
    const assembly = assemblyListing(selection, fn);
    /** @type {(place: string, from?: Listed) => void} */
    const show = (place, from) => {
        if (from) noteState({ at: place });
        for (const pane of panes) pane.show(place, from);
    };
    const panes = Object.entries({ source, assembly })
        .filter(([, listing]) => listing.length)
        .map(([name, listing]) => codePane(name, listing, show));

    requestAnimationFrame(() => show(state.at || (heaviestListed(source)?.places[0] ?? "")));
    const advice = !source.length && run.data.modules[run.functions[fn].module]?.advice;
    return [
        advice && h("p", { class: "notice" }, advice),
        panes.length
            ? h(
                  "div",
                  { class: "panes grow" },
                  panes.map((pane) => pane.element),
              )
            : emptyNote("This page has neither lines nor code for these samples."),
    ];
}

/**
 * @param {Context} context
 * @param {number} fn
 * @param {import("../ui/dom.js").Child} name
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
 * A call into MPI has no code that is the user's: the line that makes the call is shown instead.
 * @param {Context} context
 * @param {number} fn
 */
function shownCode(context, fn) {
    const { frames, lines, data } = context.run;
    const { total } = context.selection.sums();
    let call = 0;

    for (let frame = 0; data.functions[fn]?.folded && frame < frames.count; frame++)
        if (frames.fn[frame] === fn && (!call || total[frame] > total[call])) call = frame;
    const line = frames.line[frames.parent[call]];
    if (!(line >= 0)) return codePanes(context, fn);

    const at = context.state.at || `${lines.file[line]}:${lines.number[line]}`;
    const caller = context.run.functions[lines.fn[line]].short;
    return [
        h("p", { class: "notice" }, `Most of this time is in calls from ${caller}, shown here.`),
        ...codePanes({ ...context, state: { ...context.state, at } }, lines.fn[line]),
    ];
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
    return h(
        "section",
        { class: "dock" },
        toolbar(heading, callersLink(fn), enlarge, close),
        shownCode(context, fn),
    );
}
