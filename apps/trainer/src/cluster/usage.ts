/** What a training asked of its cluster: the figures to size a larger one by. */
export class Usage {
  rounds: number = 0;
  shards: number = 0;
  sentBytes: number = 0;
  receivedBytes: number = 0;
  nodeSeconds: number = 0;

  toString(): string {
    const { user, system } = process.cpuUsage();
    const [sent, received] = [this.sentBytes, this.receivedBytes].map((bytes) =>
      (bytes / 1e6).toFixed(1),
    );
    return (
      `${this.shards} shards in ${this.rounds} rounds; sent ${sent} MB, received ${received} MB; ` +
      `${this.nodeSeconds.toFixed(1)} CPU s on nodes, ${((user + system) / 1e6).toFixed(1)} here`
    );
  }
}
