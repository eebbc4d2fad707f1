export const text = {
  title: "Check this device",
  lead: "Tries what a lesson needs. No picture leaves this device.",
  state: { waiting: "Not tried", running: "Checking…", passed: "Works", failed: "Problem" },
  ready: "This device is ready for a lesson.",

  certificate: {
    title: "Secure link",
    passed: "The link is encrypted. If the browser warned you on the way here, this device does not trust the certificate yet.",
    local: "This is the server’s own machine, which needs no certificate. Other devices do.",
    failed: "The address does not start with https, so the browser will allow no camera. Ask for a secure link.",
  },
  socket: {
    title: "Live connection",
    running: "Sending a test message…",
    passed: (ms: number) => `A message the size of a frame got there, and was answered in ${ms} ms.`,
    unreachable: "The server cannot be reached. Check the network, and try again.",
    wrongAddress: (message: string) => `The server does not go by this address. ${message}`,
    blocked:
      "Pages load, but the live connection is blocked. Ask your IT admin to allow WebSockets to this address in the web filter or proxy.",
  },
  camera: {
    title: "Camera",
    waiting: "It stays off until you test it.",
    start: "Test the camera",
    stop: "Turn it off",
    running: "Allow the camera if the browser asks.",
    passed: "The camera gives a picture.",
    managed: "On a school’s device, an IT admin may have to allow the camera for this address.",
  },
};
