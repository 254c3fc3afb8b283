// The cells of the heat map: a column for each member, below a row of their names.

import { listNumbers, memberName } from "../model/members.js";
import { roundStep } from "../ui/axis.js";
import { clamp } from "../ui/dom.js";
import { largestOf, showChange, showWeight } from "../ui/format.js";
import { go } from "../ui/state.js";
import { Surface } from "../ui/surface.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Context } from "../ui/state.js" */
/** @import { Point } from "../ui/surface.js" */

/**
 * @typedef {object} HeatRow
 * @property {string} title
 * @property {Child[]} label
 * @property {Float64Array} byMember
 * @property {{least: number, mean: number, most: number}} spread
 */

export const HEAT_ROW = 22;
const LEAST_NAME_SPACING = 44;
const LEAST_LABELLED_CELL = 70;

export class HeatGrid {
    /**
     * @param {Context} context
     * @param {HeatRow[]} rows
     * @param {(row: HeatRow, weight: number) => string} fill
     */
    constructor({ selection, signal }, rows, fill) {
        this.selection = selection;
        this.members = selection.members;
        this.rows = rows;
        this.fill = fill;
        /** @type {Surface} */
        this.surface = new Surface("heat map", signal, {
            draw: () => this.#draw(),
            tip: (at) => this.#tip(at),
            click: (at) => this.#select([this.#memberAt(at)]),
            dragged: (from, to) => this.#selectBetween(from.x, to.x),
        });
    }

    get #cellCount() {
        return Math.min(this.members.length, this.surface.width);
    }

    /** Which of COUNT equal columns X lies in. @type {(x: number, count: number) => number} */
    #columnAt = (x, count) => clamp(Math.floor((x / this.surface.width) * count), 0, count - 1);

    /** @type {(column: number, count: number) => number} */
    #leftOf = (column, count) => Math.round((column * this.surface.width) / count);

    /** @param {Point} at */
    #rowAt({ y }) {
        return this.rows[Math.floor(y / HEAT_ROW) - 1];
    }

    /**
     * Where members outnumber pixels, a cell shows the one that is furthest from the mean.
     * @param {HeatRow} row
     * @param {number} cell
     */
    #memberOf({ byMember, spread }, cell) {
        const { members } = this;
        const first = Math.floor((cell * members.length) / this.#cellCount);
        const end = Math.floor(((cell + 1) * members.length) / this.#cellCount);
        const distance = (/** @type {number} */ i) => Math.abs(byMember[members[i]] - spread.mean);
        let furthest = first;

        for (let i = first + 1; i < end; i++) if (distance(i) > distance(furthest)) furthest = i;
        return members[furthest];
    }

    /** @param {Point} at */
    #memberAt(at) {
        return this.#memberOf(
            this.#rowAt(at) ?? this.rows[0],
            this.#columnAt(at.x, this.#cellCount),
        );
    }

    #drawNames() {
        const { surface, members } = this;
        const { noun, numbers } = this.selection.run.members;
        const width = surface.width / members.length;

        for (let i = 0; i < members.length; i += roundStep(LEAST_NAME_SPACING / width)) {
            const number = numbers[members[i]];
            const name = width > LEAST_LABELLED_CELL ? memberName(noun, number) : String(number);
            surface.label(
                name,
                this.#leftOf(i, members.length),
                0,
                surface.width,
                HEAT_ROW,
                "muted",
            );
        }
    }

    /**
     * @param {HeatRow} row
     * @param {number} y
     * @param {number} largest weight in the map
     */
    #drawRow(row, y, largest) {
        const { surface, selection } = this;
        const count = this.#cellCount;
        const labelled = surface.width / count > LEAST_LABELLED_CELL;
        const weights = Array.from(
            { length: count },
            (_, cell) => row.byMember[this.#memberOf(row, cell)],
        );
        const fills = weights.map((weight) => this.fill(row, weight));

        // Narrow cells of one colour are drawn as one.
        for (let first = 0, end = 1; first < count; first = end++) {
            while (!labelled && fills[end] === fills[first]) end++;
            const x = this.#leftOf(first, count);
            const width = this.#leftOf(end, count) - x;
            if (!labelled) surface.fill(fills[first], x, y, width, HEAT_ROW - 1);
            else
                surface.box(
                    fills[first],
                    showWeight(selection, weights[first], largest),
                    x,
                    y,
                    width,
                    HEAT_ROW,
                );
        }
    }

    #draw() {
        const { surface, rows } = this;
        const largest = largestOf(rows, (row) => row.spread.most);

        this.#drawNames();
        rows.forEach((row, i) => this.#drawRow(row, (i + 1) * HEAT_ROW, largest));
        if (!surface.drag) return;
        const { from, to } = surface.drag;
        surface.outline(Math.min(from.x, to.x), 0, Math.abs(to.x - from.x), surface.height);
    }

    /** @param {Point} at */
    #tip(at) {
        const { selection } = this;
        const { noun, numbers } = selection.run.members;
        const [row, member] = [this.#rowAt(at), this.#memberAt(at)];
        if (!row) return undefined;

        const weight = row.byMember[member];
        const lines = [
            `${memberName(noun, numbers[member])}: ${showWeight(selection, weight)}`,
            `${showChange(selection, weight - row.spread.mean)} from the mean`,
        ];
        return { title: row.title, lines };
    }

    /** @param {number[]} members */
    #select(members) {
        const { filter, numbers } = this.selection.run.members;
        go({ [filter]: listNumbers(members.map((member) => numbers[member])) });
    }

    /** @param {number[]} xs */
    #selectBetween(...xs) {
        const columns = xs.map((x) => this.#columnAt(x, this.members.length));
        this.#select(this.members.slice(Math.min(...columns), Math.max(...columns) + 1));
    }
}
