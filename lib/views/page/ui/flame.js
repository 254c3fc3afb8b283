// Draws a tree as a flame graph, with its root at the top.

import { paint } from "./colours.js";
import { Surface } from "./surface.js";

/** @import { Context } from "./state.js" */
/** @import { Point } from "./surface.js" */
/** @import { Tip } from "./tooltip.js" */

const FLAME_ROW = 20;
const ROWS_BELOW_FOCUS = 10;
const LEAST_SHARE = 1 / 1200; // about a pixel

/**
 * @template Node
 * @typedef {object} FlameSource
 * @property {Node} root
 * @property {(node: Node) => Node[]} children the widest first
 * @property {(node: Node) => number} id tells it from its siblings
 * @property {(node: Node) => number} weight
 * @property {(node: Node) => string} label
 * @property {(node: Node) => string} fill
 * @property {(node: Node) => Tip} tip
 * @property {(node: Node, zoom: string) => void} choose
 */

/**
 * Its start and width are shares of the graph's width.
 * @template Node
 * @typedef {object} FlameBox
 * @property {Node} node
 * @property {FlameBox<Node> | undefined} parent
 * @property {number} depth
 * @property {number} start
 * @property {number} width
 */

/**
 * Returns the rows of boxes, and the box that ZOOM leads to.
 * @template Node
 * @param {FlameSource<Node>} source
 * @param {string} zoom
 */
function layOutFlames(source, zoom) {
    /** @type {FlameBox<Node>} */
    let focus = { node: source.root, parent: undefined, depth: 0, start: 0, width: 1 };
    const rows = [[focus]];

    for (const id of zoom ? zoom.split(".").map(Number) : []) {
        const node = source.children(focus.node).find((child) => source.id(child) === id);
        if (!node || !source.weight(node)) break;
        rows.push([(focus = { ...focus, node, parent: focus, depth: rows.length })]);
    }
    const whole = source.weight(focus.node);
    for (let above = [focus]; above.length; rows.push(above)) {
        /** @type {FlameBox<Node>[]} */
        const row = [];
        for (const parent of above) {
            let start = parent.start;
            for (const node of source.children(parent.node)) {
                const width = source.weight(node) / whole;
                if (!(width >= LEAST_SHARE)) break;
                row.push({ node, parent, depth: rows.length, start, width });
                start += width;
            }
        }
        above = row;
    }
    return { rows, focus };
}

/**
 * @template Node
 * @param {FlameBox<Node>[][]} rows
 * @param {FlameBox<Node>} box
 * @param {string} key
 */
function flameBoxBeside(rows, box, key) {
    const row = rows[box.depth];
    if (key === "ArrowUp") return box.parent ?? box;
    if (key === "ArrowDown") return rows[box.depth + 1].find((it) => it.parent === box) ?? box;
    if (key === "ArrowLeft") return row[row.indexOf(box) - 1] ?? box;
    if (key === "ArrowRight") return row[row.indexOf(box) + 1] ?? box;
}

/**
 * @template Node
 * @param {Context} context
 * @param {FlameSource<Node>} source
 */
export function flameGraph({ state, signal }, source) {
    const { rows, focus } = layOutFlames(source, state.zoom);
    /** @type {FlameBox<Node> | undefined} Where the arrow keys are. */
    let cursor;

    /** @type {(box: FlameBox<Node>) => [number, number, number, number]} */
    const rectangle = (box) => {
        const [left, right] = [box.start, box.start + box.width].map((it) => it * surface.width);
        return [
            Math.round(left),
            box.depth * FLAME_ROW,
            Math.round(right) - Math.round(left),
            FLAME_ROW,
        ];
    };
    /** @param {Point} at */
    const boxAt = ({ x, y }) =>
        rows[Math.floor(y / FLAME_ROW)]?.find(
            ({ start, width }) => start <= x / surface.width && x / surface.width < start + width,
        );
    /** @param {FlameBox<Node> | undefined} box */
    const choose = (box) => {
        const ids = [];
        for (let at = box; at?.parent; at = at.parent) ids.push(source.id(at.node));
        if (box) source.choose(box.node, ids.reverse().join("."));
    };
    const draw = () => {
        for (const row of rows.filter((_, depth) =>
            surface.inSight(depth * FLAME_ROW, FLAME_ROW),
        )) {
            for (const box of row) {
                const fill = box.depth < focus.depth ? paint("faint") : source.fill(box.node);
                surface.box(fill, source.label(box.node), ...rectangle(box));
            }
        }
        if (cursor) surface.outline(...rectangle(cursor));
    };
    /** @type {Surface} */
    const surface = new Surface("flame graph", signal, {
        draw,
        tip: (at) => {
            const box = boxAt(at);
            return box && source.tip(box.node);
        },
        click: (at) => choose(boxAt(at)),
    });

    surface.contentHeight = rows.length * FLAME_ROW;
    surface.element.style.maxHeight = `${rows.length * FLAME_ROW}px`;
    surface.element.addEventListener("keydown", (event) => {
        if (event.key === "Enter") return choose(cursor);
        const next = flameBoxBeside(rows, cursor ?? focus, event.key);
        if (!next || event.altKey) return;
        event.preventDefault();
        const [x, y, width, height] = rectangle((cursor = next));
        surface.reveal(y, height);
        surface.showTip({ x: x + width / 2, y: y + height - 1 });
    });
    // The code that opens below a chosen frame takes the lower half of the graph's room.
    requestAnimationFrame(
        () => focus.depth && surface.reveal(focus.depth * FLAME_ROW, ROWS_BELOW_FOCUS * FLAME_ROW),
    );
    return surface.element;
}
