/** What a training asked of its cluster: the figures to size a larger one by. */
export class Usage {
  rounds: number = 0;
  shards: number = 0;
  shardBytes: number = 0;
  parameterBytes: number = 0;
  receivedBytes: number = 0;
  nodeSeconds: number = 0;
  private start: NodeJS.CpuUsage | undefined;
  private busyAtStart: number = 0;

  /** Leaves out the time of starting up, which does not grow with the corpus. */
  startClock(): void {
    this.start = process.cpuUsage();
    this.busyAtStart = performance.eventLoopUtilization().active;
  }

  toString(): string {
    const { user, system } = process.cpuUsage(this.start);
    const busy = (performance.eventLoopUtilization().active - this.busyAtStart) / 1000;
    const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
    return (
      `${this.shards} shards in ${this.rounds} rounds; sent ${megabytes(this.shardBytes)} of shards ` +
      `and ${megabytes(this.parameterBytes)} of parameters, received ${megabytes(this.receivedBytes)}; ` +
      `${this.nodeSeconds.toFixed(1)} CPU s on nodes, ${((user + system) / 1e6).toFixed(1)} here; ` +
      `main thread busy for ${busy.toFixed(1)} s`
    );
  }
}
