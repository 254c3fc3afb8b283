// Ranks, or threads, against functions.

import { listNumbers, memberName } from "../model/members.js";
import { peaksByFunction, spreadOf, weightsByMember } from "../model/rows.js";
import { roundStep } from "../ui/axis.js";
import { activityColour, divergingPaint } from "../ui/colours.js";
import { clamp, h } from "../ui/dom.js";
import { capitalised, largestOf, showChange, showWeight } from "../ui/format.js";
import { go } from "../ui/state.js";
import { Surface } from "../ui/surface.js";
import { choice, functionLink, hint, legend, swatch, toolbar } from "../ui/widgets.js";

/** @typedef {import("../ui/state.js").Context} Context */
/** @typedef {{title: string, label: import("../ui/dom.js").Child[], byMember: Float64Array, least: number, mean: number, most: number}} HeatRow */

const HEAT_ROW = 22;
const HEAT_FUNCTIONS = 40;
const LEAST_HEAT_SHARE = 0.005;
const LEAST_NAME_SPACING = 44;
/** Full colour takes at least this part of the largest time, so that an even job looks even. */
const LEAST_FULL_DIFFERENCE = 0.25;

/** @param {Context} context */
function heatRows({ state, run, selection }) {
    const found = run.matching(state.search);
    const peaks = peaksByFunction(selection);
    const least = state.search
        ? 0
        : (LEAST_HEAT_SHARE * selection.weight) / selection.members.length;
    const functions = [...peaks.keys()]
        .filter((fn) => found[fn] && peaks[fn] > least)
        .sort((a, b) => peaks[b] - peaks[a])
        .slice(0, HEAT_FUNCTIONS);
    const { ofActivity, ofFunction } = weightsByMember(selection, functions);
    /** @type {(title: string, label: HeatRow["label"], byMember: Float64Array) => HeatRow} */
    const heatRow = (title, label, byMember) => ({
        title,
        label,
        byMember,
        ...spreadOf(selection, byMember),
    });

    const activities = ofActivity.map((byMember, activity) => {
        const title = capitalised(run.data.activities[activity]);
        return heatRow(title, [swatch(activityColour(activity)), h("strong", {}, title)], byMember);
    });
    return [
        ...activities.filter((row) => row.most),
        ...functions.map((fn, i) =>
            heatRow(run.functions[fn].name, [functionLink(run, fn)], ofFunction[i]),
        ),
    ];
}

/**
 * Where members outnumber pixels, a cell shows the one that is furthest from the mean.
 * @param {HeatRow} row
 * @param {number[]} members
 * @param {number} cell
 * @param {number} cellCount
 */
function memberOfCell({ byMember, mean }, members, cell, cellCount) {
    const edge = (/** @type {number} */ at) => Math.floor((at * members.length) / cellCount);
    let furthest = members[edge(cell)];
    for (let i = edge(cell) + 1; i < edge(cell + 1); i++)
        if (Math.abs(byMember[members[i]] - mean) > Math.abs(byMember[furthest] - mean))
            furthest = members[i];
    return furthest;
}

/**
 * @param {Context} context
 * @param {HeatRow[]} rows
 * @param {(row: HeatRow, weight: number) => string} fill
 */
function heatSurface({ run, selection, signal }, rows, fill) {
    const { noun, filter, numbers } = run.members;
    const { members } = selection;
    const cellCount = () => Math.min(members.length, surface.width);
    /** @type {(x: number, count: number) => number} */
    const partAt = (x, count) => clamp(Math.floor((x / surface.width) * count), 0, count - 1);
    /** @type {(part: number, count: number) => number} */
    const edgeOf = (part, count) => Math.round((part * surface.width) / count);

    const draw = () => {
        const count = cellCount();
        const step = roundStep((members.length * LEAST_NAME_SPACING) / surface.width);
        for (let i = 0; i < members.length; i += step) {
            const number = numbers[members[i]];
            const name = members.length <= 8 ? memberName(noun, number) : String(number);
            surface.label(
                name,
                edgeOf(i, members.length) - 2,
                0,
                2 * LEAST_NAME_SPACING,
                HEAT_ROW,
                "muted",
            );
        }
        rows.forEach((row, i) => {
            for (let cell = 0; cell < count; cell++) {
                const [x, end] = [edgeOf(cell, count), edgeOf(cell + 1, count)];
                const weight = row.byMember[memberOfCell(row, members, cell, count)];
                const text = end - x > 60 ? showWeight(selection, weight, rows[0].most) : "";
                surface.box(fill(row, weight), text, x, (i + 1) * HEAT_ROW, end - x, HEAT_ROW);
            }
        });
        const { from, to } = surface.drag ?? {};
        if (from && to)
            surface.outline(Math.min(from.x, to.x), 0, Math.abs(to.x - from.x), surface.height);
    };
    /** @param {import("../ui/surface.js").Point} at */
    const cellAt = ({ x, y }) => {
        const row = rows[Math.floor(y / HEAT_ROW) - 1];
        return (
            row && { row, member: memberOfCell(row, members, partAt(x, cellCount()), cellCount()) }
        );
    };
    /** @type {Surface} */
    const surface = new Surface("heat map", signal, {
        draw,
        tip: (at) => {
            const { row, member } = cellAt(at) ?? {};
            if (!row) return undefined;
            const weight = row.byMember[member];
            const line = `${memberName(noun, numbers[member])}: ${showWeight(selection, weight)}`;
            return {
                title: row.title,
                lines: [line, `${showChange(selection, weight - row.mean)} from the mean`],
            };
        },
        click: (at) => cellAt(at) && go({ [filter]: String(numbers[cellAt(at).member]) }),
        dragged: (from, to) => {
            const [first, last] = [from.x, to.x]
                .sort((a, b) => a - b)
                .map((x) => partAt(x, members.length));
            go({
                [filter]: listNumbers(
                    members.slice(first, last + 1).map((member) => numbers[member]),
                ),
            });
        },
    });
    return surface.element;
}

/**
 * @param {Context} context
 * @param {HeatRow[]} rows
 */
function spreadColumns({ selection }, rows) {
    const largest = largestOf(rows, (row) => row.most);
    /** @type {(title: string, text: (row: HeatRow) => string) => HTMLElement} */
    const column = (title, text) =>
        h(
            "div",
            { class: "figures" },
            h("div", {}, title),
            rows.map((row) => h("div", {}, text(row))),
        );

    return [
        column("Least", (row) => showWeight(selection, row.least, largest)),
        column("Mean", (row) => showWeight(selection, row.mean, largest)),
        column("Most", (row) => showWeight(selection, row.most, largest)),
        column("Most ÷ mean", (row) => `${(row.most / row.mean).toFixed(2)}×`),
    ];
}

/** @param {Context} context */
export function heatMapView(context) {
    const { state, selection } = context;
    const rows = heatRows(context);
    const largest = largestOf(rows, (row) => row.most);
    const difference = largestOf(rows, (row) =>
        Math.max(row.most - row.mean, row.mean - row.least),
    );
    const full = Math.max(difference, LEAST_FULL_DIFFERENCE * largest);
    const byTime = state.colour === "time";

    const map = heatSurface(context, rows, (row, weight) =>
        divergingPaint(byTime ? weight / largest : (weight - row.mean) / full),
    );
    const key = byTime
        ? [
              ["neutral", "0"],
              ["more", showWeight(selection, largest)],
          ]
        : [
              ["less", showChange(selection, -full)],
              ["neutral", "the row's mean"],
              ["more", showChange(selection, full)],
          ];
    const labels = h(
        "div",
        { class: "labels" },
        h("div", {}, "Self time of"),
        rows.map((row) => h("div", {}, row.label)),
    );
    const grid = h(
        "div",
        { class: "heat-map", style: `--row:${HEAT_ROW}px` },
        labels,
        map,
        spreadColumns(context, rows),
    );
    const scale = choice(state, "colour", { "Against the mean": "", Time: "time" });
    return [
        toolbar(scale, hint(`Click or drag to select ${context.run.members.filter}.`), legend(key)),
        h("div", { class: "scroll grow" }, grid),
    ];
}
