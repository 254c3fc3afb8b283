// The bar above every view: the whole run in small, and the filters in force.

import { parseNumbers } from "../model/members.js";
import { ACTIVITY } from "../model/run.js";
import { AXIS_HEIGHT, drawAxis, drawRange, rangeState } from "../ui/axis.js";
import { Band, canvasOf } from "../ui/band.js";
import { activityColour, paint } from "../ui/colours.js";
import { div, h } from "../ui/dom.js";
import { capitalised, showCounted, showWeight } from "../ui/format.js";
import { NO_FILTERS, go } from "../ui/state.js";
import { Surface } from "../ui/surface.js";
import { choice, hint } from "../ui/widgets.js";

/** @import { Selection } from "../model/selection.js" */
/** @import { Context, State } from "../ui/state.js" */

/**
 * The latest picture of the run: it takes every mark to make, and most changes leave it as it is.
 */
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
        // Idle threads would dwarf the others, so blocked time sets the scale only when it is asked
        // for.
        const fullLoad = band.greatestLoad(selection.blocked ? ACTIVITY.count : ACTIVITY.blocked);
        band.paintInto(image, 0, height, Math.max(fullLoad, 1));
        return canvasOf(image);
    };
    const surface = new Surface("overview of the run", signal, {
        draw: () => {
            const height = surface.height - AXIS_HEIGHT;
            const key = [state.run, state.blocked, surface.width, paint("paper")].join();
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
 * A field for a list of numbers, if there are several to choose from.
 * @param {State} state
 * @param {"ranks" | "threads"} key
 * @param {number[]} numbers
 */
function listFilter(state, key, numbers) {
    /** @param {string} text */
    const complaint = (text) => {
        const wanted = parseNumbers(text);
        if (!wanted) return `List ${key} like 0,3,8-11.`;
        return !numbers.some(wanted) && `The run has none of these ${key}.`;
    };
    const field = filterField(state, key, "all", complaint);
    return (new Set(numbers).size > 1 || state[key]) && h("label", {}, capitalised(key), field);
}

/** @param {State} state */
function timeFilter(state) {
    /** @param {string} text */
    const complaint = (text) => !/^(\d+\.?\d*|\.\d+) *s?$/.test(text) && "Give seconds, like 1.5.";
    const from = filterField(state, "from", "start", complaint);
    return h("label", {}, "Seconds", from, "to", filterField(state, "to", "end", complaint));
}

/** @param {Context} context */
function regionFilter({ state, run }) {
    /** @param {{target: HTMLSelectElement}} event */
    const change = (event) => go({ region: event.target.value });
    const options = ["", ...run.data.regions.map((region) => region.path)].map((value) =>
        h("option", { value, selected: value === state.region }, value || "all"),
    );
    const menu = h("select", { change, "data-key": "region" }, options);
    return options.length > 1 && h("label", {}, "Region", menu);
}

/** @param {Context} context */
function internalsSwitch({ state, run }) {
    const change = () => go({ internals: state.internals ? "" : "1", zoom: "", fn: "", at: "" });
    const checked = Boolean(state.internals);
    const box = h("input", { type: "checkbox", checked, change, "data-key": "internals" });
    const title = "Show what runs inside MPI, OpenMP and locks";
    return run.functions.some((fn) => fn.folded) && h("label", { title }, box, "Internals");
}

/** @param {Selection} selection */
function selectedAmount(selection) {
    const { event, thinned } = selection.run.data;
    const unit = selection.blocked ? "blocked" : (event ?? "of CPU time");
    const samples = showCounted(selection.hits, "sample");
    const source = thinned && selection.timed ? " of a thinned timeline" : "";
    return `${showWeight(selection, selection.weight)} ${unit}, ${samples}${source}`;
}

/** @param {Context} context */
function filterControls(context) {
    const { state, run, selection } = context;
    const threads = run.data.threads.filter((it) => it.samples).map((it) => it.number);
    const filtered = Object.entries(state).some(([key, value]) => key in NO_FILTERS && value);

    return [
        timeFilter(state),
        listFilter(state, "ranks", run.data.ranks),
        listFilter(state, "threads", threads),
        regionFilter(context),
        run.hasBlockedTime && choice(state, "blocked", { CPU: "", Blocked: "1" }),
        internalsSwitch(context),
        filtered && h("button", { click: () => go(NO_FILTERS), class: "clear" }, "Clear filters"),
        hint(selectedAmount(selection)),
    ];
}

/** @param {Context} context */
export function filterBar(context) {
    return [
        context.run.marks.at.length > 0 && overview(context),
        div("toolbar", filterControls(context)),
    ];
}
