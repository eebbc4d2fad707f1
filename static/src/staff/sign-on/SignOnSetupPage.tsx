import { useResource } from "../../net/useResource";
import "../../styles/sign-on.css";
import { text } from "../../text/signOnStaff";
import { Loaded } from "../../ui";
import { PageHeader } from "../PageHeader";
import { Platforms } from "./Platforms";
import { Providers } from "./Providers";

export function SignOnSetupPage() {
  const resource = useResource("/school/sign-on");
  return (
    <div class="page narrow stack loose">
      <PageHeader title={text.title} lead={text.lead} />
      <Loaded from={resource}>
        {(setup) => (
          <>
            <Providers setup={setup} onChange={resource.reload} />
            <Platforms setup={setup} onChange={resource.reload} />
          </>
        )}
      </Loaded>
    </div>
  );
}
