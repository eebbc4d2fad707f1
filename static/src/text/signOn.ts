export const text = {
  button: (name: string) => `Sign in with ${name}`,
  or: "or",
  working: "Signing you in",
  wait: "One moment…",
  failed: "You are not signed in",
  startAgain: "Back to the start",
  backToCourse: "Go back to your course, and open rapt from there again.",
  notStartedHere: "This sign-in was not started in this browser, or the browser blocks this site’s storage.",
  lacks: (parameter: string) => `This sign-in link lacks its “${parameter}”.`,
  declined: (reason: string) => `The sign-in was cancelled or refused (${reason}).`,
  ownTab: {
    title: "Open rapt",
    body: "rapt opens in a tab of its own, where the camera and your sign-in work in every browser.",
    action: "Open in a new tab",
  },
  confirm: {
    title: "Link your accounts?",
    body: (platform: string, launchedAs: string, name: string, email: string) =>
      `From now on, opening rapt from ${platform} as ${launchedAs} will sign you in as ${name} (${email}).`,
    other: "If either is not you, do not link them: sign out there or here first.",
    action: "Link and continue",
  },
  signInFirst: {
    title: "Sign in once",
    body: (platform: string) =>
      `This is your first visit from ${platform}. Sign in to rapt in another tab, then come back and continue.`,
    noAccount: "No account yet? Ask your school’s admin for an invitation.",
    signIn: "Sign in to rapt",
    action: "Continue",
  },
};
