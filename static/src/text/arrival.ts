export const text = {
  from: (school: string) => `From ${school}`,
  version: (version: number) => `Version ${version}`,
  guardian: "Your camera is used only once your school has your parent’s or guardian’s consent.",
  deadLink: "This link no longer works",
  deadLinkBody: "Ask your teacher for a new one, or join with your class’s code.",
  useCode: "Join with a code",
};
