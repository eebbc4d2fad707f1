import { ChevronLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Heading } from "../ui";

interface Props {
  title: string;
  lead?: ComponentChildren;
  back?: { href: string; label: string };
  children?: ComponentChildren;
}

export function PageHeader({ title, lead, back, children }: Props) {
  return (
    <div class="page-header">
      {back && (
        <a class="back small" href={back.href}>
          <ChevronLeft />
          {back.label}
        </a>
      )}
      <div class="row spread">
        <Heading title={title}>{lead}</Heading>
        <div class="row">{children}</div>
      </div>
    </div>
  );
}
