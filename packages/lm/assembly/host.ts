// What src/text-kernel.ts supplies. Each is about the bytes between two addresses.

/** The word's id, or a negative number. */
export declare function lookUp(start: usize, end: usize): i32;

/** The value of a field that is no plain decimal number. */
export declare function readNumber(start: usize, end: usize): f32;

/** Throws. */
export declare function fail(fault: i32, start: usize, end: usize): void;
