// The members of a job, which views set side by side: its ranks, or the threads of its only rank.

import { NONE } from "./data.js";

/** @import { RunData } from "./data.js" */

/**
 * @typedef {object} Members
 * @property {"rank" | "thread"} noun
 * @property {"ranks" | "threads"} filter the one that selects among them
 * @property {number[]} numbers in order
 * @property {number[]} ofThread an index into the numbers, or NONE for an idle thread
 */

/** The number that stands for all threads past the limit on their records. */
export const POOLED_THREADS = 2 ** 32 - 1;

/**
 * @param {RunData} data
 * @returns {Members}
 */
export function membersOf({ ranks, threads }) {
    if (ranks.length > 1)
        return {
            noun: "rank",
            filter: "ranks",
            numbers: ranks,
            ofThread: threads.map((it) => it.rank),
        };
    const busy = new Set(threads.filter((it) => it.samples).map((it) => it.number));
    const numbers = [...busy].sort((a, b) => a - b);
    const places = new Map(numbers.map((number, place) => [number, place]));
    const ofThread = threads.map((it) => places.get(it.number) ?? NONE);
    return { noun: "thread", filter: "threads", numbers, ofThread };
}

/** @type {(noun: string, number: number) => string} */
export const memberName = (noun, number) =>
    number === POOLED_THREADS ? "other threads" : `${noun} ${number}`;

/**
 * Returns a test for the numbers in a list like "0,3,8-11", or null if TEXT is no such list. An
 * empty list has all numbers.
 * @param {string} text
 * @returns {((number: number) => boolean) | null}
 */
export function parseNumbers(text) {
    if (/^\s*(all)?\s*$/i.test(text)) return () => true;
    /** @type {number[][]} */
    const ranges = [];
    for (const part of text.split(",")) {
        const match = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part);
        if (!match || Number(match[2]) < Number(match[1])) return null;
        ranges.push([Number(match[1]), Number(match[2] ?? match[1])]);
    }
    return (number) => ranges.some(([first, last]) => first <= number && number <= last);
}

/** @param {number[]} numbers in order */
export function listNumbers(numbers) {
    const parts = [];
    for (let first = 0, last = 0; first < numbers.length; first = ++last) {
        while (numbers[last + 1] === numbers[last] + 1) last++;
        parts.push(last > first ? `${numbers[first]}-${numbers[last]}` : `${numbers[first]}`);
    }
    return parts.join(",");
}
