// Loaded into a command before it starts. It sends the command a Ctrl-C as soon as a folder holds so
// many files, which another process could not do in time however busy the machine is.
import { watch } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { filesIn } from './files.js';

const { INTERRUPT_FOLDER: folder = '', INTERRUPT_FILES: count } = process.env;

if (isMainThread) {
  const look = (): void => {
    if (filesIn(folder).length < Number(count)) return;
    clearInterval(timer);
    watcher.close();
    process.kill(process.pid, 'SIGINT');
  };
  // The timer is for the folders within, which the watcher does not see.
  const timer = setInterval(look, 5).unref();
  const watcher = watch(folder, { persistent: false }, look);
}
