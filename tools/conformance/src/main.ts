// Each module registers its checks with node:test.
import './alignment.js';
import './lm.js';
import './metrics.js';
import './order.js';
import './phrase.js';
import './search.js';
import './speech.js';
import './constraints.js';
import './docs/examples.js';
import './docs/links.js';
import './server/commands.js';
import './server/page.js';
import './packages.js';
