import { render } from "preact";

render(<h1>rapt</h1>, document.body);
