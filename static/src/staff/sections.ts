import {
  Building2,
  FlagOff,
  FlaskConical,
  KeyRound,
  LibraryBig,
  LogIn,
  type LucideIcon,
  ScrollText,
  ShieldCheck,
  Users,
  UserSearch,
  Webhook,
} from "lucide-preact";
import type { ComponentType } from "preact";
import lazy from "preact-iso/lazy";
import { text } from "../text/staff";
import type { SignedIn } from "./session";

interface TopLink {
  /** It is also the current one on every page below this path. */
  path: string;
  label: string;
  shown?: (session: SignedIn) => boolean;
}

interface AdminPage {
  path: string;
  label: string;
  icon: LucideIcon;
  page: ComponentType;
}

export const TokensPage = lazy(async () => (await import("./admin/TokensPage")).TokensPage);

/** The top bar. The first link is the current one wherever no other is. */
export const TOP: TopLink[] = [
  { path: "/", label: text.nav.classes },
  { path: "/questions", label: text.nav.questions },
  { path: "/school", label: text.nav.school, shown: ({ account }) => account.role === "admin" },
];

/** The admin's pages, in the order of their menu. Each is loaded when it is first opened. */
export const ADMIN: AdminPage[] = [
  {
    path: "/school",
    label: text.nav.admin.settings,
    icon: Building2,
    page: lazy(async () => (await import("./admin/SchoolPage")).SchoolPage),
  },
  {
    path: "/school/teachers",
    label: text.nav.admin.teachers,
    icon: Users,
    page: lazy(async () => (await import("./admin/TeachersPage")).TeachersPage),
  },
  {
    path: "/school/classes",
    label: text.nav.admin.classes,
    icon: LibraryBig,
    page: lazy(async () => (await import("./admin/AllClassesPage")).AllClassesPage),
  },
  {
    path: "/school/consent",
    label: text.nav.admin.consent,
    icon: ShieldCheck,
    page: lazy(async () => (await import("./admin/ConsentPage")).ConsentPage),
  },
  {
    path: "/school/students",
    label: text.nav.admin.students,
    icon: UserSearch,
    page: lazy(async () => (await import("./admin/StudentsPage")).StudentsPage),
  },
  {
    path: "/school/wrong-flags",
    label: text.nav.admin.wrongFlags,
    icon: FlagOff,
    page: lazy(async () => (await import("./admin/WrongFlagsPage")).WrongFlagsPage),
  },
  {
    path: "/school/audit",
    label: text.nav.admin.audit,
    icon: ScrollText,
    page: lazy(async () => (await import("./admin/AuditPage")).AuditPage),
  },
  {
    path: "/school/studies",
    label: text.nav.admin.studies,
    icon: FlaskConical,
    page: lazy(async () => (await import("../studies/admin/StudiesPage")).StudiesPage),
  },
  { path: "/school/tokens", label: text.nav.admin.tokens, icon: KeyRound, page: TokensPage },
  {
    path: "/school/sign-in",
    label: text.nav.admin.signOn,
    icon: LogIn,
    page: lazy(async () => (await import("./sign-on/SignOnSetupPage")).SignOnSetupPage),
  },
  {
    path: "/school/webhooks",
    label: text.nav.admin.webhooks,
    icon: Webhook,
    page: lazy(async () => (await import("./problems/WebhooksPage")).WebhooksPage),
  },
];
