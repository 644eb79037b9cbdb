// What src/kernel.ts supplies. `start` and `end` are the addresses of a field.

/** The word's id, or a negative number. */
export declare function lookUp(start: usize, end: usize): i32;

/** The value of a field that is no plain decimal number. */
export declare function readNumber(start: usize, end: usize): f32;

/** Throws. */
export declare function fail(fault: i32, start: usize, end: usize): void;

/** Writes a number with several digits before the point, and returns the address after it. */
export declare function writeNumber(at: usize, value: f32): usize;

/** Takes the records of a bucket whose page is full. */
export declare function takePage(bucket: i32): void;

/** The level below lacks the n-gram whose words are at this address. */
export declare function missing(words: usize): void;

/** This record has the same words as another. */
export declare function repeated(record: usize): void;
