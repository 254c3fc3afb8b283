// The bar above every view: the whole run in small, and the filters in force.

import { parseRanks } from "../model/ranks.js";
import { POOLED_THREADS } from "../model/run.js";
import { AXIS_HEIGHT, drawAxis, drawRange, rangeState } from "../ui/axis.js";
import { Band, canvasOf } from "../ui/band.js";
import { activityColour, paint } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { showCounted, showWeight } from "../ui/format.js";
import { NO_FILTERS, go } from "../ui/state.js";
import { Surface } from "../ui/surface.js";
import { choice, hint } from "../ui/widgets.js";

/** @typedef {import("../ui/state.js").Context} Context */
/** @typedef {import("../ui/state.js").State} State */

/** The latest picture of the run: it takes every mark to make, and most changes leave it as it is. */
let overviewPicture = { key: "", canvas: h("canvas") };

/** @param {Context} context */
function overview({ state, run, selection, signal }) {
    const { data } = run;
    const scale = () => ({ from: data.from, to: data.to, width: surface.width });
    /** @param {number} height */
    const picture = (height) => {
        const colours = data.activities.map((_, activity) => activityColour(activity));
        const band = new Band(run, scale(), colours, run.activityOfMarks());
        const image = new ImageData(surface.width, height);
        data.threads.forEach((_, thread) => band.add(thread));
        band.paintInto(image, 0, height, Math.max(band.greatestLoad, 1));
        return canvasOf(image);
    };
    const surface = new Surface("overview of the run", signal, {
        draw: () => {
            const height = surface.height - AXIS_HEIGHT;
            const key = [state.run, surface.width, paint("paper")].join();
            if (overviewPicture.key !== key) overviewPicture = { key, canvas: picture(height) };
            surface.fill(paint("panel"), 0, AXIS_HEIGHT, surface.width, height);
            surface.pen.drawImage(overviewPicture.canvas, 0, AXIS_HEIGHT);
            drawRange(surface, scale(), 0, selection);
            drawAxis(surface, scale(), 0, 0);
        },
        click: () => go({ from: "", to: "" }),
        dragged: (from, to) => go(rangeState(scale(), [from.x, to.x])),
    });
    surface.element.title = "Drag to select a range of time; click to clear it";
    surface.element.tabIndex = -1;
    return surface.element;
}

/**
 * @param {State} state
 * @param {keyof State} key
 * @param {string} placeholder
 * @param {(text: string) => string | false} complaint
 */
function filterField(state, key, placeholder, complaint) {
    /** @param {{target: HTMLInputElement}} event */
    const change = ({ target }) => {
        const text = target.value.trim();
        target.setCustomValidity((text && complaint(text)) || "");
        // The focus may be on its way to the next field, and must arrive before that is replaced.
        if (target.reportValidity()) setTimeout(() => go({ [key]: text }));
    };
    return h("input", {
        value: state[key],
        placeholder,
        change,
        "data-key": key,
        "aria-label": key,
        class: key,
    });
}

/**
 * @param {State} state
 * @param {keyof State} key
 * @param {string[][]} options each a value and its label
 */
function filterMenu(state, key, options) {
    /** @param {{target: HTMLSelectElement}} event */
    const change = (event) => go({ [key]: event.target.value });
    const items = [["", "all"], ...options].map(([value, label]) =>
        h("option", { value, selected: value === state[key] }, label),
    );
    return h("select", { change, "data-key": key }, items);
}

/** @param {Context} context */
function filterControls({ state, run, selection }) {
    const { ranks, threads, regions, thinned } = run.data;
    /** @param {string} text */
    const badRanks = (text) => {
        const wanted = parseRanks(text);
        return wanted
            ? !ranks.some(wanted) && "The run has none of these ranks."
            : "List ranks like 0,3,8-11.";
    };
    const badTime = (/** @type {string} */ text) =>
        !(parseFloat(text) >= 0 && /^[\d.]+ *s?$/.test(text)) && "Give seconds, like 1.5.";
    const numbers = [...new Set(threads.filter((it) => it.samples).map((it) => it.number))].sort(
        (a, b) => a - b,
    );
    const threadOptions = numbers.map((it) => [
        String(it),
        it === POOLED_THREADS ? "others" : String(it),
    ]);
    /** @param {{target: HTMLInputElement}} event */
    const change = (event) =>
        go({ internals: event.target.checked ? "1" : "", zoom: "", fn: "", at: "" });
    const internals = h("input", {
        type: "checkbox",
        checked: Boolean(state.internals),
        change,
        "data-key": "internals",
    });
    const filtered = Object.keys(NO_FILTERS).some((key) => state[/** @type {keyof State} */ (key)]);
    const amount = `${showWeight(selection, selection.weight)}${selection.inEvents ? ` ${run.data.event}` : selection.blocked ? " blocked" : " of CPU time"}`;

    return [
        h(
            "label",
            {},
            "Seconds",
            filterField(state, "from", "start", badTime),
            "to",
            filterField(state, "to", "end", badTime),
        ),
        ranks.length > 1 && h("label", {}, "Ranks", filterField(state, "ranks", "all", badRanks)),
        numbers.length > 1 && h("label", {}, "Thread", filterMenu(state, "thread", threadOptions)),
        regions.length > 0 &&
            h(
                "label",
                {},
                "Region",
                filterMenu(
                    state,
                    "region",
                    regions.map(({ path }) => [path, path]),
                ),
            ),
        run.hasBlockedTime && choice(state, "blocked", { "On the CPU": "", Blocked: "1" }),
        run.functions.some((fn) => fn.folded) &&
            h(
                "label",
                { title: "Show what runs inside MPI, OpenMP and locks" },
                internals,
                "Internals",
            ),
        filtered && h("button", { click: () => go(NO_FILTERS), class: "clear" }, "Clear filters"),
        hint(
            `${amount}, ${showCounted(selection.hits, "sample")}${thinned && selection.timed ? " from a thinned timeline" : ""}`,
        ),
    ];
}

/** @param {Context} context */
export function filterBar(context) {
    return [
        context.run.marks.at.length > 0 && overview(context),
        h("div", { class: "toolbar" }, filterControls(context)),
    ];
}
