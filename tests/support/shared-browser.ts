// The tests of one file share a browser, since starting one takes longer than most tests. Each page has a context of
// its own, so tests share no storage.
let started = null;

export function sharedBrowser(launch) {
  started ??= launch();
  return started;
}

export async function closeBrowser() {
  const browser = await started?.catch(() => undefined);
  started = null;
  await browser?.close();
}
