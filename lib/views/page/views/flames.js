// The flame graph.

import { NONE } from "../model/data.js";
import { ROOT_FRAME } from "../model/frames.js";
import { ACTIVITY } from "../model/run.js";
import { wholeTree } from "../model/tree.js";
import { activityColour, activityLabels, framePainter, paint } from "../ui/colours.js";
import { flameGraph } from "../ui/flame.js";
import { showCounted, showPart } from "../ui/format.js";
import { go } from "../ui/state.js";
import { choice, codeState, hint, legend, toolbar } from "../ui/widgets.js";
import { codeDock } from "./code.js";

/** @import { Run } from "../model/run.js" */
/** @import { Selection } from "../model/selection.js" */
/** @import { CallNode } from "../model/tree.js" */
/** @import { Context } from "../ui/state.js" */

/**
 * The weight of the stacks that pass through any of the functions in FOUND.
 * @param {Selection} selection
 * @param {Uint8Array} found
 */
function foundWeight(selection, found) {
    const { count, parent, fn } = selection.run.frames;
    const { self } = selection.sums();
    const passes = new Uint8Array(count);
    let weight = 0;

    for (let frame = ROOT_FRAME + 1; frame < count; frame++) {
        passes[frame] = passes[parent[frame]] | found[fn[frame]];
        if (passes[frame]) weight += self[frame];
    }
    return weight;
}

/**
 * @param {Selection} selection
 * @param {CallNode} node
 */
function callTip(selection, node) {
    const { run } = selection;
    const whole = `${showPart(selection, node.weight)}, ${showCounted(node.hits, "sample")}`;
    if (node.fn === NONE) return { title: "Everything selected", lines: [whole] };

    const { name, file, line } = run.functions[node.fn];
    const inlined = run.frames.inlined[node.frames[0]] && "inlined";
    const place = [run.place(file, line), run.moduleName(node.fn), inlined].filter(Boolean);
    const self = node.self > 0 && `${showPart(selection, node.self)} in itself`;
    return { title: name, lines: [whole, self, place.join(" · ")] };
}

/** @param {Run} run */
function frameLegend(run) {
    const others = run.activities.filter((it) => it !== ACTIVITY.work && it !== ACTIVITY.blocked);
    const work = { [activityColour(ACTIVITY.work)]: "program", library: "libraries" };
    return legend({ ...work, ...activityLabels(run, others) });
}

/** @param {Context} context */
export function flameView(context) {
    const { state, run, selection } = context;
    const found = state.search ? run.matching(state.search) : undefined;
    const paintOf = framePainter(run);

    const graph = flameGraph(context, {
        root: wholeTree(selection, Boolean(state.inverted)),
        children: (node) => node.children,
        id: (node) => node.fn,
        weight: (node) => node.weight,
        label: (node) =>
            run.functions[node.fn]?.short ?? `all: ${showPart(selection, node.weight)}`,
        fill: (node) => {
            if (found || node.fn === NONE) return paint(found?.[node.fn] ? "found" : "faint");
            return paintOf(node.frames[0]);
        },
        tip: (node) => callTip(selection, node),
        choose: (node, zoom) => go({ zoom, ...codeState(node.fn) }),
    });
    const help = found
        ? `Matches: ${showPart(selection, foundWeight(selection, found))}`
        : "Click a frame to zoom in and see its code. Arrow keys and Enter work too.";
    const direction = choice(state, "inverted", { "Top down": "", Inverted: "1" }, { zoom: "" });
    return [toolbar(direction, hint(help), frameLegend(run)), graph, codeDock(context)];
}
