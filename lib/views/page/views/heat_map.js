// Ranks, or threads, against functions.

import { peaksByFunction, spreadOf, weightsByMember } from "../model/rows.js";
import { activityColour, divergingPaint } from "../ui/colours.js";
import { div, h } from "../ui/dom.js";
import { capitalised, largestOf, showChange, showWeight } from "../ui/format.js";
import { choice, functionLink, hint, legend, swatch, toolbar } from "../ui/widgets.js";
import { HEAT_ROW, HeatGrid } from "./heat_grid.js";

/** @import { Context } from "../ui/state.js" */
/** @import { HeatRow } from "./heat_grid.js" */

const HEAT_FUNCTIONS = 40;
/** Of a member's time. */
const LEAST_HEAT_SHARE = 0.005;
/** Full colour takes at least this part of the largest time, so that an even job looks even. */
const LEAST_FULL_DIFFERENCE = 0.25;

/** @param {Context} context */
function heatFunctions({ state, run, selection }) {
    const found = run.matching(state.search);
    const peaks = peaksByFunction(selection);
    const least = state.search
        ? 0
        : LEAST_HEAT_SHARE * (selection.weight / selection.members.length);

    return [...peaks.keys()]
        .filter((fn) => found[fn] && peaks[fn] > least)
        .sort((a, b) => peaks[b] - peaks[a])
        .slice(0, HEAT_FUNCTIONS);
}

/**
 * @param {Context} context
 * @returns {HeatRow[]}
 */
function heatRows(context) {
    const { run, selection } = context;
    const functions = heatFunctions(context);
    const { ofActivity, ofFunction } = weightsByMember(selection, functions);

    const activityRows = ofActivity.map((byMember, activity) => {
        const title = capitalised(run.data.activities[activity]);
        return { title, label: [swatch(activityColour(activity)), h("b", {}, title)], byMember };
    });
    const functionRows = functions.map((fn, i) => ({
        title: run.functions[fn].name,
        label: [functionLink(run, fn)],
        byMember: ofFunction[i],
    }));
    return [...activityRows, ...functionRows]
        .map((row) => ({ ...row, spread: spreadOf(selection, row.byMember) }))
        .filter((row) => row.spread.most);
}

/**
 * How cells are coloured, and the legend for that.
 * @param {Context} context
 * @param {HeatRow[]} rows
 * @param {number} largest
 * @returns {[(row: HeatRow, weight: number) => string, Record<string, string>]}
 */
function heatScale({ state, selection }, rows, largest) {
    if (state.colour === "time") {
        const key = { neutral: "0", more: showWeight(selection, largest) };
        return [(_, weight) => divergingPaint(weight / largest), key];
    }
    const above = largestOf(rows, ({ spread }) => spread.most - spread.mean);
    const below = largestOf(rows, ({ spread }) => spread.mean - spread.least);
    const full = Math.max(above, below, LEAST_FULL_DIFFERENCE * largest);
    const [less, more] = [-full, full].map((change) => showChange(selection, change));
    const key = { less, neutral: "the row's mean", more };
    return [(row, weight) => divergingPaint((weight - row.spread.mean) / full), key];
}

/** @param {Context} context */
export function heatMapView(context) {
    const { state, run, selection } = context;
    const rows = heatRows(context);
    const largest = largestOf(rows, (row) => row.spread.most);
    const [fill, key] = heatScale(context, rows, largest);
    /**
     * @type {(kind: string, title: string, cell: (row: HeatRow) => string | HeatRow["label"]) =>
     *     HTMLElement}
     */
    const column = (kind, title, cell) =>
        div(
            kind,
            [title, ...rows.map(cell)].map((it) => h("div", {}, it)),
        );

    const map = h(
        "div",
        { class: "heat-map", style: `--row:${HEAT_ROW}px` },
        column("labels", "Self time of", (row) => row.label),
        new HeatGrid(context, rows, fill).surface.element,
        column("figures", "Least", ({ spread }) => showWeight(selection, spread.least, largest)),
        column("figures", "Mean", ({ spread }) => showWeight(selection, spread.mean, largest)),
        column("figures", "Most", ({ spread }) => showWeight(selection, spread.most, largest)),
        column(
            "figures",
            "Most ÷ mean",
            ({ spread }) => `${(spread.most / spread.mean).toFixed(2)}×`,
        ),
    );
    const scale = choice(state, "colour", { "Against the mean": "", Time: "time" });
    const help = hint(`Click or drag to select ${run.members.filter}.`);
    return [toolbar(scale, help, legend(key)), div("scroll grow", map)];
}
