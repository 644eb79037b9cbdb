// Each module registers its checks with node:test.
import './metrics.js';
import './phrase.js';
