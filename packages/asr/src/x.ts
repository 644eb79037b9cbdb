export const X = (name: string, value: number): number => (globalThis as any).X?.[name] ?? value;
