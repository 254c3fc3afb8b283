// Reads the data, and draws the page again whenever the address changes.

import { Run } from "./model/run.js";
import { Selection } from "./model/selection.js";
import { forgetColours } from "./ui/colours.js";
import { h, isShortCut, replaceKeepingPlace } from "./ui/dom.js";
import { capitalised } from "./ui/format.js";
import { VIEW_SETTINGS, currentState, go } from "./ui/state.js";
import { hideTooltip } from "./ui/tooltip.js";
import { choice, emptyNote, link } from "./ui/widgets.js";
import { changesView } from "./views/changes.js";
import { sourceView } from "./views/code.js";
import { filterBar } from "./views/filters.js";
import { flameView } from "./views/flames.js";
import { heatMapView } from "./views/heat_map.js";
import { summaryView } from "./views/summary.js";
import { functionsView, linesView, loopsView } from "./views/tables.js";
import { timelineView } from "./views/timeline.js";
import { callersView, treeView } from "./views/trees.js";

/** @import { PageData } from "./model/data.js" */
/** @import { Child } from "./ui/dom.js" */
/** @import { Context } from "./ui/state.js" */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} title
 * @property {(context: Context) => Child[]} show
 * @property {boolean} [needsSamples]
 */

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {PageData} */
const pageData = JSON.parse(part("data").textContent ?? "");
const runs = pageData.runs.map((data) => new Run(data));
const [widest] = runs.map((run) => run.members).sort((a, b) => b.numbers.length - a.numbers.length);
const searchField = /** @type {HTMLInputElement} */ (part("search"));
const darkPreferred = matchMedia("(prefers-color-scheme: dark)");

/** @type {View[]} The page opens on the first. */
const VIEWS = [
    ...(pageData.comparison ? [{ id: "changes", title: "Changes", show: changesView }] : []),
    { id: "summary", title: "Summary", show: summaryView },
    { id: "flame", title: "Flame graph", show: flameView, needsSamples: true },
    { id: "tree", title: "Call tree", show: treeView, needsSamples: true },
    { id: "callers", title: "Callers", show: callersView, needsSamples: true },
    { id: "functions", title: "Functions", show: functionsView, needsSamples: true },
    { id: "loops", title: "Loops", show: loopsView, needsSamples: true },
    { id: "lines", title: "Lines", show: linesView, needsSamples: true },
    { id: "source", title: "Source", show: sourceView, needsSamples: true },
    { id: "timeline", title: "Timeline", show: timelineView },
    ...(widest.numbers.length > 1
        ? [{ id: "heat", title: capitalised(widest.filter), show: heatMapView, needsSamples: true }]
        : []),
];

const currentView = () => VIEWS.find(({ id }) => id === currentState().view) ?? VIEWS[0];

let shown = {
    selectionKey: "",
    selections: /** @type {Selection[]} */ ([]),
    ending: new AbortController(),
};

/** @returns {Context} */
function nextContext() {
    const state = currentState();
    const { ranks, threads, region, from, to, blocked, internals } = state;
    const filters = { ranks, threads, region, from, to, blocked, internals };
    const selectionKey = JSON.stringify(filters);
    const selections =
        selectionKey === shown.selectionKey
            ? shown.selections
            : runs.map((run) => new Selection(run, filters));
    const selection = selections[state.run === "before" ? 0 : runs.length - 1];
    const known = /^\d+$/.test(state.fn) && state.fn in selection.run.functions;
    const chosenFunction = known ? Number(state.fn) : undefined;

    shown.ending.abort();
    shown = { selectionKey, selections, ending: new AbortController() };
    const { comparison } = pageData;
    return {
        state,
        run: selection.run,
        selection,
        selections,
        comparison,
        chosenFunction,
        signal: shown.ending.signal,
    };
}

/**
 * @param {Context} context
 * @param {View} current
 */
function drawHeader({ state, run }, current) {
    const { program, command } = run.data.summary;
    const sides = {
        [`Before: ${runs[0].data.name}`]: "before",
        [`After: ${runs[runs.length - 1].data.name}`]: "",
    };
    const tabs = VIEWS.map((view) => {
        // Only a view that is about one function has a use for the one chosen elsewhere.
        const code = ["source", "callers"].includes(view.id) ? {} : { fn: "", at: "" };
        const attributes = {
            "aria-current": view === current && "page",
            "data-key": `tab ${view.id}`,
        };
        return link({ ...VIEW_SETTINGS, ...code, view: view.id }, attributes, view.title);
    });

    document.title = `${program} · ${current.title} · hotline`;
    replaceKeepingPlace(
        part("title"),
        h("h1", {}, program),
        h("code", { title: command }, command),
        runs.length > 1 &&
            choice(state, "run", sides, { fn: "", at: "", zoom: "", open: "", window: "" }),
    );
    replaceKeepingPlace(part("tabs"), ...tabs);
    if (searchField.value !== state.search) searchField.value = state.search;
}

function drawPage() {
    const context = nextContext();
    const view = currentView();
    const empty = view.needsSamples && !context.selection.weight;

    hideTooltip();
    drawHeader(context, view);
    replaceKeepingPlace(part("filters"), ...filterBar(context));
    replaceKeepingPlace(
        part("view"),
        ...(empty ? [emptyNote("No samples pass the filters.")] : view.show(context)),
    );
}

/** @param {boolean} dark */
function setTheme(dark) {
    document.documentElement.classList.toggle("dark", dark);
    part("theme").textContent = dark ? "Light" : "Dark";
    forgetColours();
    drawPage();
}

addEventListener("popstate", drawPage);
darkPreferred.addEventListener("change", () => setTheme(darkPreferred.matches));
part("theme").addEventListener("click", () =>
    setTheme(!document.documentElement.classList.contains("dark")),
);
searchField.addEventListener("input", () => {
    // The summary and the source have nothing to search; their functions are in the table.
    const leaving = ["summary", "source"].includes(currentView().id);
    go({ search: searchField.value, ...(leaving && { view: "functions" }) }, !leaving);
});
document.addEventListener("keydown", (event) => {
    if (!isShortCut(event)) return;
    if (event.key === "Escape") go({ zoom: "", fn: "", at: "" });
    if (event.key !== "/") return;
    event.preventDefault();
    searchField.select();
});
setTheme(darkPreferred.matches);
