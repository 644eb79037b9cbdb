import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The TypeScript compiler's messages (Microsoft, Apache-2.0) in another language and in English. */
export function compilerMessages(locale: string): [source: string, english: string][] {
  const { Diagnostics } = require('typescript') as {
    Diagnostics: Record<string, { key: string; message: string }>;
  };
  const translated = require(
    `typescript/lib/${locale}/diagnosticMessages.generated.json`,
  ) as Record<string, string | undefined>;
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  return Object.values(Diagnostics).flatMap(({ key, message }) => {
    const source = translated[key];
    return source === undefined ? [] : [[oneLine(source), oneLine(message)]];
  });
}
