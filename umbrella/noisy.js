#!/usr/bin/env node
import '@noisy-channel/cli/bin/noisy.js';
