// An address names a type, as `Type`, or an asset, as `Type:key`. A key may contain colons, and a type cannot.

export function splitAddress(address: string): { type: string; key: string | undefined } {
  const colon = address.indexOf(":");
  return colon < 0
    ? { type: address, key: undefined }
    : { type: address.slice(0, colon), key: address.slice(colon + 1).normalize("NFC") };
}
