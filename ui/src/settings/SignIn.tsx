import { LogIn } from "lucide-react";
import { Entry, Form } from "../components/Dialog";
import { t } from "../messages";
import { signIn } from "../state/session";

export function SignIn() {
  const text = t.access;
  return (
    <main className="page sign-in">
      <section className="card">
        <h1 className="with-icon">
          <img src="/icon.svg" alt="" />
          {text.title}
        </h1>
        <Form action={text.signIn} icon={LogIn} onSubmit={(value) => signIn(value("name"), value("password"))}>
          <Entry name="name" label={text.name} autoComplete="username" required autoFocus />
          <Entry
            name="password"
            label={t.connection.password}
            type="password"
            autoComplete="current-password"
            required
          />
        </Form>
        <p className="muted">{text.byLink}</p>
      </section>
    </main>
  );
}
