import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

/** One DER element of under 64 KiB. */
function der(tag: number, ...parts: (Uint8Array | number[])[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const sequence = (...parts: Uint8Array[]) => der(0x30, ...parts);

/** A certificate for an IPv4 address, made here so that the tests need neither openssl nor a stored key. */
export function selfSigned(address: number[]): { certificate: string; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ecdsaWithSha256 = sequence(der(6, [0x2a, 0x86, 0x48, 0xce, 0x3d, 4, 3, 2]));
  const name = sequence(der(0x31, sequence(der(6, [0x55, 4, 3]), der(12, Buffer.from('test')))));
  const alternativeName = sequence(
    der(6, [0x55, 0x1d, 0x11]),
    der(4, sequence(der(0x87, address))),
  );
  const signed = sequence(
    der(0xa0, der(2, [2])),
    der(2, [1]),
    ecdsaWithSha256,
    name,
    sequence(der(0x17, Buffer.from('200101000000Z')), der(0x18, Buffer.from('99991231235959Z'))),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(alternativeName)),
  );
  const whole = sequence(signed, ecdsaWithSha256, der(3, [0], sign('sha256', signed, privateKey)));
  return {
    certificate: new X509Certificate(whole).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}
