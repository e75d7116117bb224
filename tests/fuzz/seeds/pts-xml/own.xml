<?xml version="1.0" encoding="UTF-8"?>
<PhoronixTestSuite>
  <Generated>
    <Title>ssbd</Title>
    <LastModified>2026-12-25 11:45:04</LastModified>
    <TestClient>mitibench</TestClient>
    <Description></Description>
    <Notes></Notes>
  </Generated>
  <System>
    <Identifier>ssbd=off</Identifier>
    <Hardware>Processor: Z3</Hardware>
    <Software>Toggles: ssbd=off</Software>
    <User></User>
    <TimeStamp>2026-03-04 14:20:00</TimeStamp>
    <TestClientVersion></TestClientVersion>
    <Notes></Notes>
    <JSON>{"mitibench":{"label":"ssbd=off","machine":{"hostname":null,"cpu":"Z3","architecture":null,"cpus":null,"microcode":null,"kernel":null,"boot_line":null,"boot_id":"b1","smt":null,"smt_control":null,"governor":null,"hypervisor":null,"memory_mib":null,"file_system":null,"compiler":null,"pti":true,"cpu_flags":null,"ssbd":null,"indirect_branch":null,"seccomp":null,"vulnerabilities":{}},"toggles":{"ssbd":{"requested":"off","read_back":"off","mechanism":"SSBD"}},"parameters":{},"date":null,"seconds":null,"price":null,"comparisons":1,"margin_pct":1}}</JSON>
  </System>
  <System>
    <Identifier>ssbd=on</Identifier>
    <Hardware>Processor: Z3</Hardware>
    <Software>Toggles: ssbd=on</Software>
    <User></User>
    <TimeStamp>2026-03-04 14:20:00</TimeStamp>
    <TestClientVersion></TestClientVersion>
    <Notes></Notes>
    <JSON>{"mitibench":{"label":"ssbd=on","machine":{"hostname":null,"cpu":"Z3","architecture":null,"cpus":null,"microcode":null,"kernel":null,"boot_line":null,"boot_id":"b1","smt":null,"smt_control":null,"governor":null,"hypervisor":null,"memory_mib":null,"file_system":null,"compiler":null,"pti":true,"cpu_flags":null,"ssbd":null,"indirect_branch":null,"seccomp":null,"vulnerabilities":{}},"toggles":{"ssbd":{"requested":"on","read_back":"on","mechanism":"SSBD"}},"parameters":{},"date":null,"seconds":null,"price":null,"comparisons":1,"margin_pct":1}}</JSON>
  </System>
  <Result>
    <Identifier>syscall</Identifier>
    <Title>The syscall loop</Title>
    <AppVersion></AppVersion>
    <Arguments></Arguments>
    <Description></Description>
    <Scale>ns</Scale>
    <Proportion>LIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>ssbd=off</Identifier>
        <Value>199.79999999999998</Value>
        <RawString>199:200.59999999999997</RawString>
        <JSON>{"mitibench":{"trials":[{"round":1,"boot_id":"b1"},{"round":2,"boot_id":"b1"}],"secondary":false,"workload":"syscall","clock":"cpu","round_limit":300}}</JSON>
      </Entry>
      <Entry>
        <Identifier>ssbd=on</Identifier>
        <Value>229.65499999999997</Value>
        <RawString>230.22999999999996:229.08</RawString>
        <JSON>{"mitibench":{"trials":[{"round":1,"boot_id":"b1"},{"round":2,"boot_id":"b1"}],"secondary":false,"workload":"syscall","clock":"cpu","round_limit":300}}</JSON>
      </Entry>
    </Data>
  </Result>
</PhoronixTestSuite>
