<?xml version="1.0"?>
<PhoronixTestSuite>
<Generated>
  <Title>Study</Title>
  <Notes>A note</Notes>
</Generated>
<System>
  <Identifier>off</Identifier>
  <Hardware>Processor: Acme Z3 @ 3.10GHz (2 Cores / 4 Threads), Memory: 2048MB</Hardware>
  <Software>OS: Debian 12, Kernel: 6.1.0-9 (x86_64), Compiler: GCC 12.2.0, File-System: xfs</Software>
  <JSON>{"security":"meltdown: Mitigation of PTI + mds: Not affected","cpu-microcode":"0x1"}</JSON>
  <TimeStamp>2024-01-02 03:04:05</TimeStamp>
  <CostValueForComparison>1</CostValueForComparison>
</System>
<System>
  <Identifier>on</Identifier>
  <Hardware>Processor: Acme Z3 @ 3.10GHz (2 Cores / 4 Threads), Memory: 2048MB</Hardware>
  <Software>OS: Debian 12, Kernel: 6.1.0-9 (x86_64), Compiler: GCC 12.2.0, File-System: xfs</Software>
  <JSON>{"security":"meltdown: Mitigation of PTI + mds: Not affected","cpu-microcode":"0x1"}</JSON>
  <TimeStamp>2024-01-02 03:04:05</TimeStamp>
  <CostValueForComparison>2</CostValueForComparison>
</System>
<Result>
  <Identifier>pts/x-1.0.0</Identifier>
  <Title>Packer</Title>
  <Scale>Seconds</Scale>
  <Proportion>LIB</Proportion>
  <Description>Level: 9 - Mode: a</Description>
  <AppVersion>1.2</AppVersion>
<Data>
<Entry>
  <Identifier>off</Identifier>
  <Value>10</Value>
  <RawString>9:10:11</RawString>
  <JSON>{"test-run-times":"9:10"}</JSON>
</Entry>
<Entry>
  <Identifier>on</Identifier>
  <Value>12</Value>
  <RawString>11:12:13</RawString>
</Entry>
</Data>
</Result>
<Result>
  <Identifier>pts/x-1.0.0</Identifier>
  <Title>Packer</Title>
  <Scale>MB/s</Scale>
  <Proportion>HIB</Proportion>
  <Description>Level: 1 - Mode: a</Description>
<Data>
<Entry>
  <Identifier>off</Identifier>
  <Value>5</Value>
</Entry>
<Entry>
  <Identifier>on</Identifier>
  <Value></Value>
  <RawString></RawString>
  <JSON>{"error":"broke"}</JSON>
</Entry>
</Data>
</Result>
<Result>
  <Identifier>pts/x-1.0.0</Identifier>
  <Title>Power</Title>
  <Scale>Seconds</Scale>
  <Proportion>LIB</Proportion>
  <DisplayFormat>LINE_GRAPH</DisplayFormat>
<Data>
<Entry>
  <Identifier>off</Identifier>
  <Value>1,2,3</Value>
</Entry>
<Entry>
  <Identifier>on</Identifier>
  <Value>2,3</Value>
</Entry>
</Data>
</Result>
<Result>
  <Identifier>pts/x-1.0.0</Identifier>
  <Title>Check</Title>
  <Scale>Seconds</Scale>
  <Proportion>LIB</Proportion>
  <DisplayFormat>PASS_FAIL</DisplayFormat>
<Data>
<Entry>
  <Identifier>off</Identifier>
  <Value>PASS</Value>
</Entry>
</Data>
</Result>
</PhoronixTestSuite>
