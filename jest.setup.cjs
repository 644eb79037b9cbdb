// A fixed seed makes every property test repeatable.
require('fast-check').configureGlobal({ seed: 20270102 });
