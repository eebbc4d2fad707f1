import { Building2, FlaskConical, type LucideIcon, Users, Webhook } from "lucide-preact";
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
    path: "/school/studies",
    label: text.nav.admin.studies,
    icon: FlaskConical,
    page: lazy(async () => (await import("../studies/admin/StudiesPage")).StudiesPage),
  },
  {
    path: "/school/webhooks",
    label: text.nav.admin.webhooks,
    icon: Webhook,
    page: lazy(async () => (await import("./problems/WebhooksPage")).WebhooksPage),
  },
];
