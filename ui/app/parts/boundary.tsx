import { Bug } from "lucide-react";
import { Component, type ReactNode } from "react";
import { describeForPage } from "../../wording.ts";
import { Button, Empty } from "./controls.tsx";

interface Props {
  /** When this changes, a part that failed is tried again. */
  about?: unknown;
  children: ReactNode;
}

/** Keeps a fault in one part from blanking the page, and with it the way to unsaved edits. */
export class Boundary extends Component<Props, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: describeForPage(error) };
  }

  override componentDidUpdate({ about }: Props): void {
    if (about !== this.props.about && this.state.failure !== undefined) this.setState({ failure: undefined });
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <Empty icon={Bug} title="This cannot be shown">
        <p>{this.state.failure}. Your edits are kept.</p>
        <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>
      </Empty>
    );
  }
}
